export interface PluginCommands {}
