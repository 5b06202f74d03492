export { openDatabase, type Database, type Statement } from './database/database.ts';
export { createHome, resolveHome, type Home } from './home.ts';
export * from './runs/index.ts';
export { explainStoreFailure } from './store-failure.ts';
