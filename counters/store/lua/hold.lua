#!lua flags=allow-oom
-- Acquire the write lock. As a script, it also works when Redis is out of memory.
-- A token of release 0.1.0 has no subscription, so it is held until it expires.
local holder = call('GET', P .. 'hold')
if holder and (is_owner_running(holder) or not string.match(holder, '^owned')) then return false end
call('SET', P .. 'hold', A.token, 'EX', A.seconds)
if A.format ~= '' then call('HSET', P .. 'meta', 'format', A.format) end
return 1
