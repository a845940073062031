-- The server's defaults. Change them with `vim.lsp.config("codegraph", { ... })`.

---@type vim.lsp.Config
return {
  cmd = { "codegraph", "lsp" },
  filetypes = {
    "c",
    "cpp",
    "cs",
    "go",
    "java",
    "javascript",
    "javascriptreact",
    "kotlin",
    "php",
    "python",
    "ruby",
    "rust",
    "svelte",
    "swift",
    "typescript",
    "typescriptreact",
    "vue",
  },
  root_markers = { "codegraph.json", ".git" },
}
