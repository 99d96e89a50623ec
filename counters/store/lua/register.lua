#!lua flags=allow-oom
-- Open a document message that the broker has accepted, unless it is split already.
if call('SISMEMBER', get_split_key(A.id), A.id) == 1 then return end
if call('EXISTS', P .. 'open:live', P .. 'open:backfill') == 0 then
  call('HSET', P .. 'meta', 'progress', get_time_ms())
end
open_message(A.priority, A.id, A.size)
