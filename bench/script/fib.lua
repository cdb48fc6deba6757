---@param n integer
---@return integer
local function fibonacci(n)
    local sum = n
    if n > 1 then sum = fibonacci(n - 1) + fibonacci(n - 2) end
    return sum
end

print(fibonacci(32))
