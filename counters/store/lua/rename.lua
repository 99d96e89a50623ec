#!lua flags=allow-oom
-- Move keys from the prefix A.source to this store's. A key may have expired since it was listed.
for _, name in ipairs(A.names) do
  if call('EXISTS', A.source .. name) == 1 then call('RENAME', A.source .. name, P .. name) end
end
