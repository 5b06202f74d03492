// A thread that makes one part of a large copy. It is bundled as `dist/copy-thread.js`.
import { parentPort, workerData } from 'node:worker_threads';
import { copyBatch, type CopyBatch } from './copy-batch.ts';

void copyBatch(workerData as CopyBatch).then((leftOut) => parentPort?.postMessage(leftOut));
