#!lua flags=allow-oom
-- Acquire the staging lock, unless the command that holds it is running. Return 1 on success.
local holder = call('GET', P .. 'staging')
if holder and is_owner_running(holder) then return false end
call('SET', P .. 'staging', A.token)
return 1
