local values = {} ---@type integer[]
for at = 1, 1024 do values[at] = 0 end

local total = 0
for pass = 0, 4999999 do
    local at = (pass & 1023) + 1
    values[at] = (values[at] + pass) & 65535
    total = (total + values[at]) & 16777215
end
print(total)
