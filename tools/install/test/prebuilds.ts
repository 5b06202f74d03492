import { once } from 'node:events';
import { createServer } from 'node:http';
import { execa } from 'execa';
import { checkoutDriver, DRIVER_ADDON } from '../../paths.mjs';

/** Stands in for the driver's releases on GitHub. `withDriver` has the checkout's driver, and `empty` has none. */
export async function servePrebuilds() {
  const { stdout: archive } = await execa('tar', ['-cz', DRIVER_ADDON], {
    cwd: checkoutDriver,
    encoding: 'buffer',
  });
  const server = createServer((request, response) =>
    request.url.startsWith('/with-driver/') ? response.end(archive) : response.writeHead(404).end(),
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { withDriver: `${origin}/with-driver`, empty: `${origin}/empty` };
}
