local Oven = {}

function Oven:first(a)
  helper(a)
  -- HERE
  return "done"
end

function Oven:second()
  return helper("b")
end

function helper(a)
  return a
end

local function third()
  return helper("c")
end
