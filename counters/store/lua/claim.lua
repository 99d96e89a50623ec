#!lua flags=allow-oom
-- Claim lemmas from A.set for classification. Return them with their counts and published entries.
if not renew_lease() then return false end
local lemmas = call('SPOP', P .. A.set, A.max_count)
call_in_chunks('SADD', P .. 'judging', lemmas)
local claimed = {}
for i, lemma in ipairs(lemmas) do
  local method = string.match(lemma, '^[^:]*')
  local published = call('HGET', P .. 'lexicon:' .. method, lemma)
  claimed[i] = {lemma, call('HGETALL', P .. 'counts:' .. lemma), published or ''}
end
return cmsgpack.pack(claimed)
