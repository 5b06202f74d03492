export { removeDataFolder } from './data-folder.ts';
export { prepareStdioServer, type PreparedServer } from './prepare-stdio.ts';
