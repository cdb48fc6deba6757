local yields, finished = 0, 0

---@return nil
local function work()
    for _ = 1, 1000 do
        yields = yields + 1
        coroutine.yield()
    end
    finished = finished + 1
end

local workers = {} ---@type function[]
for at = 1, 1000 do workers[at] = coroutine.wrap(work) end
while finished < 1000 do
    for at = 1, 1000 do workers[at]() end
end
print(yields)
