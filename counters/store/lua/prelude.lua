-- Prepended to every script. Redis does not roll a script back, so each checks before it writes.
-- P is the key prefix, CHANNELS the channel prefix, and A the table of arguments.
local P, CHANNELS, A = ARGV[1], ARGV[2], cmsgpack.unpack(ARGV[3])
local call = redis.call

-- Lua's unpack() fails near 8,000 values, so long lists are sent in chunks of even length.
local function call_in_chunks(command, key, values)
  local replies = {}
  for first = 1, #values, 4000 do
    local reply = call(command, key, unpack(values, first, math.min(first + 3999, #values)))
    if type(reply) == 'table' then
      for i = 1, #reply do replies[first + i - 1] = reply[i] end
    end
  end
  return replies
end

local function get_time_ms()
  local time = call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

local function is_worker_alive(worker)
  return call('PUBSUB', 'NUMSUB', CHANNELS .. 'worker:' .. worker)[2] > 0
end

local function is_owner_running(token)
  return call('PUBSUB', 'NUMSUB', CHANNELS .. 'lock:' .. token)[2] > 0
end

-- While a backup or a reset holds the write lock, `Store.run` waits and retries on this error.
local function require_write_access()
  if call('EXISTS', P .. 'hold') == 1 then error({err = 'HELD by a backup or a reset'}) end
end

-- A reset gives the store a new id. A worker that started before it may hold deleted text.
local function require_store_id()
  if A.store_id and call('GET', P .. 'archive:id') ~= A.store_id then
    error({err = 'STALE The store was reset or lost after this process started.'})
  end
end

-- Messages. An id is "job/..."; an open message is not counted yet.

local function get_job_key(id)
  return P .. 'job:' .. string.match(id, '^[^/]*')
end

-- The set of split messages is sharded into keys that expire, because a feed may never end.
local function get_split_key(id)
  return get_job_key(id) .. ':split' .. (string.match(id, '^%x+/(%d+)%d%d%d%d$') or '')
end

local function open_message(priority, id, size)
  if call('HSETNX', P .. 'open:' .. priority, id, size) == 1 then
    call('HINCRBY', P .. 'waiting', priority, size)
  end
end

local function close_message(priority, id, stats)
  local size = call('HGET', P .. 'open:' .. priority, id)
  if size then
    call('HDEL', P .. 'open:' .. priority, id)
    call('HINCRBY', P .. 'waiting', priority, 0 - size)
  end
  call('HDEL', P .. 'attempts', 'split:' .. id, 'tag:' .. id, 'cue:' .. id)
  call('HSET', P .. 'meta', 'progress', get_time_ms())
  -- The store's totals already include a replay's documents, duplicates and skips.
  local is_replay = call('SREM', P .. 'replays', id) == 1
  for name, amount in pairs(stats) do
    if not is_replay or string.match(name, '^sentences:') or string.match(name, '^words:') then
      call('HINCRBY', P .. 'figures', name, amount)
    end
    call('HINCRBY', get_job_key(id), name, amount)
  end
  call('EXPIRE', get_job_key(id), 7 * 86400)
end

-- Return false if A.holder has lost the filter's lease. The script must then write nothing.
local function renew_lease()
  require_write_access()
  if call('HGET', P .. 'lease', 'holder') ~= A.holder then return false end
  call('HSET', P .. 'lease', 'renewed', get_time_ms())
  return true
end
