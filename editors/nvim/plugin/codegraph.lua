-- Starts the server for source files, and defines the commands.

if vim.g.loaded_codegraph then
  return
end
vim.g.loaded_codegraph = true

vim.lsp.enable("codegraph")

require("codegraph").create_commands()

-- With the plugin, the code action fills the same buffer and list as :Explore.
---@param command lsp.Command
---@param context { client_id: integer }
vim.lsp.commands["codegraph.showAnswer"] = function(command, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  if client and command.arguments then
    require("codegraph").ask(client, command.arguments[1] --[[@as codegraph.Params]])
  end
end
