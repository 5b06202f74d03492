export { prepareStdioServer, type PreparedServer } from './prepare-stdio.ts';
