export interface PluginSources {}
