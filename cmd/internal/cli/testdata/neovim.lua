-- An author's session with the Skyships example. It exits with 1 at the first thing that is amiss.

local function lines(...)
  vim.api.nvim_buf_set_lines(0, 0, -1, false, { ... })
end

local function has(value, text)
  assert(vim.inspect(value):find(text, 1, true), "no " .. text .. " in " .. vim.inspect(value))
end

local function ask(method, line, column)
  local params = {
    textDocument = { uri = vim.uri_from_bufnr(0) },
    position = { line = line or 0, character = column or 0 },
    context = method == "references" and { includeDeclaration = false } or nil,
    options = { tabSize = 2, insertSpaces = true },
  }
  local _, answer = next(assert(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 20000)))
  assert(not answer.error, vim.inspect(answer.error))
  return answer.result
end

-- Waits until a buffer's only diagnostic has this text or, with no text, until it has none.
local function underlined(buffer, text)
  local found
  local came = vim.wait(20000, function()
    found = vim.diagnostic.get(buffer)
    return not text and #found == 0 or text and #found == 1 and found[1].message:find(text, 1, true) ~= nil
  end, 10)
  assert(came, "waited for " .. tostring(text) .. ", but have " .. vim.inspect(found))
  return found[1]
end

local function session()
  vim.o.hidden = true
  vim.cmd("edit ship.veh")
  local design = vim.api.nvim_get_current_buf()
  lines('design ship "Swift"', 'use "./my-table.rules"', "tonnage = 20 t", "hul = Oak")
  assert(underlined(design, "did you mean `hull`?").lnum == 3)

  lines('design ship "Swift"', 'use "./my-table.rules"', "tonnage = 20 t", "hull = ")
  has(ask("completion", 3, 7), 'newText = "Spider Silk"')

  lines('design ship "Swift"', 'use "./my-table.rules"', "tonnage = 20 t", "sheathed", 'gun "Harpoon"')
  underlined(design)
  has(ask("hover", 3, 2), "Copper plates over the lower hull.")
  has(ask("hover", 4, 1), "weight = 1.5 t")

  -- An unsaved edit of the rules reaches the design.
  vim.cmd("edit my-table.rules")
  local original = vim.api.nvim_buf_get_lines(0, 0, -1, false)
  vim.api.nvim_buf_set_lines(0, -2, -2, false, { '  require big: hull_weight > 9 t else "too small"' })
  underlined(design, "big: too small")
  local definitions = ask("definition", #original - 1, 17)
  assert(#definitions == 2)
  has(definitions[1], "my-table.rules")
  has(definitions[2], "skyships.rules")
  assert(#ask("references", #original - 1, 17) == 4) -- here, in load, in cost and in an example
  has(ask("documentSymbol"), 'name = "figurehead"')
  lines(unpack(original))
  underlined(design)

  -- So does a table that is saved by another program.
  local guns = vim.fn.readfile("skyships/guns.csv")
  vim.fn.writefile(vim.list_extend(guns, { "Bent,heavy" }), "skyships/guns.csv")
  underlined(design, "guns.csv")

  vim.cmd("edit house.rules")
  lines('ruleset "House"', 'extends "battletech"', 'amend part vehicle{', 'x "🐉"=tonnage', "}")
  local built_in = vim.uri_to_fname(ask("definition", 3, 8)[1].uri)
  has(vim.fn.readfile(built_in), "input tonnage")
  vim.lsp.util.apply_text_edits(ask("formatting"), 0, "utf-16")
  has(vim.api.nvim_buf_get_lines(0, 3, 4, true), '  x "🐉" = tonnage')
end

local ok, why = xpcall(session, debug.traceback)
print(ok and "all is well" or why)
vim.cmd(ok and "qall!" or "cquit!")
