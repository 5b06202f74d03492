export { serveConsole } from './server/serve.ts';
