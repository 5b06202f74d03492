export { serveConsole, type ConsoleServer } from './server/serve.ts';
