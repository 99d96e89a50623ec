#!lua flags=allow-oom
-- Start or end a sweep over all the lemmas that changed.
if not renew_lease() then return false end
if A.is_ending then
  local sweep = call('HMGET', P .. 'sweep', 'ticket', 'flushing')
  if sweep[2] == '1' then
    call('HSET', P .. 'meta', 'flush_served', sweep[1], 'flushed', get_time_ms())
  end
  call('HSET', P .. 'meta', 'rested', get_time_ms() + A.pause_ms)
  call('DEL', P .. 'sweep')
  return 1
end
local ticket = call('HGET', P .. 'meta', 'flush_wanted') or 0
call('HSET', P .. 'sweep', 'ticket', ticket, 'flushing', A.flushing)
local sets = {P .. 'later', P .. 'urgent', A.flushing == 1 and P .. 'stale' or nil}
call('SUNIONSTORE', P .. 'due', P .. 'due', unpack(sets))
call('SUNIONSTORE', P .. 'estimating', P .. 'estimating', P .. 'moved')
call('DEL', P .. 'moved', unpack(sets))
return 1
