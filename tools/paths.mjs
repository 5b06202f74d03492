import path from 'node:path';

export const root = path.resolve(import.meta.dirname, '..');
export const dist = path.join(root, 'dist');

/** The SQLite driver of a checkout. */
export const checkoutDriver = path.join(root, 'node_modules/better-sqlite3');
/** The driver's source in the published package. It is outside `node_modules`, where npm would compile it. */
export const packedDriver = path.join(dist, 'sqlite');
/** The compiled driver, in either folder. */
export const DRIVER_ADDON = 'build/Release/better_sqlite3.node';
