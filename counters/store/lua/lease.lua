#!lua flags=allow-oom
-- Acquire the filter's lease, unless a live holder renewed it within A.timeout_ms. Return 1 or 0.
require_write_access()
local lease = call('HMGET', P .. 'lease', 'holder', 'renewed')
local holder = lease[1]
local is_foreign = holder and holder ~= A.holder and is_worker_alive(holder)
if is_foreign and get_time_ms() - lease[2] < A.timeout_ms then return 0 end
call('HSET', P .. 'lease', 'holder', A.holder, 'renewed', get_time_ms())
if call('EXISTS', P .. 'judging') == 1 then
  -- The previous holder claimed these lemmas but did not publish them, so they are due again.
  call('SUNIONSTORE', P .. 'due', P .. 'due', P .. 'judging')
  call('DEL', P .. 'judging')
end
return 1
