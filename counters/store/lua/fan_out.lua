#!lua
-- Replace a message of documents by its parts, once. Return, for each part, whether it is open.
require_write_access()
require_store_id()
local split_key = get_split_key(A.id)
if call('SADD', split_key, A.id) == 1 then
  call('EXPIRE', split_key, A.ttl_seconds)
  -- A message from the archive is a replay if the store has counted all of its records before.
  local is_replay = A.from_archive
  for _, digest in ipairs(A.digests) do
    if call('SADD', P .. digest[1], digest[2]) == 1 then is_replay = false end
  end
  if is_replay then call('SADD', P .. 'replays', A.id) end
  close_message(A.priority, A.id, A.stats)
  for source, document_count in pairs(is_replay and {} or A.sources) do
    local is_listed = call('ZSCORE', P .. 'sources', source)
    if is_listed or call('ZCARD', P .. 'sources') < A.max_sources then
      call('ZINCRBY', P .. 'sources', document_count, source)
    end
  end
  for _, part in ipairs(A.parts) do
    open_message(A.priority, part[1], part[2])
    if is_replay then call('SADD', P .. 'replays', part[1]) end
  end
else
  close_message(A.priority, A.id, {})
end
local open = {}
for i, part in ipairs(A.parts) do open[i] = call('HEXISTS', P .. 'open:' .. A.priority, part[1]) end
return open
