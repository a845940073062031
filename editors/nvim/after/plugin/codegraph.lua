-- netrw has an :Explore too, and is loaded after plugin/codegraph.lua.

require("codegraph").create_commands()
