#!lua flags=no-writes
-- Return, for each fingerprint, 1 if its sentence is counted and 0 otherwise.
local seen = {}
for i, bucket in ipairs(A.buckets) do
  seen[i] = call('SISMEMBER', P .. 'seen:' .. A.method .. ':' .. bucket, A.fingerprints[i])
end
return seen
