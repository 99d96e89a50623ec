#!lua
-- Finish estimating a group. New rates make all of its lemmas due.
if not renew_lease() then return false end
call('SREM', P .. 'estimating', A.group)
if A.rates then
  call('HSET', P .. 'rates', A.group, A.rates)
  call('HSET', P .. 'rates:digests', A.group, A.digest)
  call('SUNIONSTORE', P .. 'due', P .. 'due', P .. 'framed:' .. A.group)
end
return 1
