import type { Database, Home } from '@farero/store';

export interface PluginContext {
  home: Home;
  database: Database;
  /** Relative sources and the project file are found from here. */
  cwd: string;
}
