import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { FareroError, messageOf, own, printable } from '@farero/base';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { getMimeType } from 'hono/utils/mime';
import { guard, strictHeaders, type Access } from './guard.ts';
import type { Context, Procedure } from './procedure.ts';
import { procedures } from './procedures.ts';
import { patchInSubprocess } from './subprocess.ts';

const MAX_REQUEST_MIB = 32;

export function createApp(context: Omit<Context, 'signal'>, access: Access): Hono {
  const limit = bodyLimit({
    maxSize: MAX_REQUEST_MIB * 2 ** 20,
    onError: () => {
      const hint = 'Put the material in a file in the workspace, and name that file.';
      throw new FareroError('refused', 'too-large', `The text is over ${MAX_REQUEST_MIB} MiB.`, { hint });
    },
  });
  const app = new Hono();
  app
    .use(strictHeaders, guard(access))
    .get('/:token', (c) => c.redirect(`/${access.token}/`))
    .get('/:token/', () => asset('console.html'))
    .get('/:token/:file{console\\.(?:js|css|svg)}', (c) => asset(c.req.param('file')))
    .get('/:token/export/:run', async (c) => {
      const { runs } = context.farero;
      const id = await runs.findToRead(c.req.param('run'));
      c.header('Content-Disposition', `attachment; filename="run-${id}.html"`);
      return c.html(await text(runs.export(id, { format: 'html' })));
    })
    .get('/:token/patch/:run', async (c) => {
      const id = await context.farero.runs.findToRead(c.req.param('run'));
      const patch = await patchInSubprocess({ ...context, signal: c.req.raw.signal }, id);
      c.header('Content-Disposition', `attachment; filename="run-${id}.patch"`);
      return c.body(patch, 200, { 'Content-Type': 'text/x-diff' });
    })
    .post('/:token/api/:name', limit, async (c) => {
      const procedure = own<Procedure>(procedures, c.req.param('name'));
      if (procedure === undefined) return c.notFound();
      // The parser's own message would quote the body, which may hold a key.
      const input: unknown = await c.req.json().catch(() => undefined);
      return reply(200, { result: await procedure.call({ ...context, signal: c.req.raw.signal }, input) });
    })
    .onError((error) => {
      if (!(error instanceof FareroError)) return reply(500, { error: { message: messageOf(error) } });
      const { code, message, hint, details } = error;
      const files = (details.conflicts as { path: string; wanted?: string }[] | undefined)?.map(
        ({ path, wanted }) => `${path} (${wanted ? `copy: ${wanted}` : 'to be removed'})`,
      );
      return reply(400, { error: { code, message, hint, files } });
    });
  return app;
}

/** Control characters are escaped here, in every reply, so that no text can reorder itself on the page. */
function reply(status: number, body: object): Response {
  const json = JSON.stringify(body, (_, value: unknown) =>
    typeof value === 'string' ? printable(value) : value,
  );
  return new Response(json, { status, headers: { 'Content-Type': 'application/json' } });
}

/** The build puts the page beside this code. */
async function asset(name: string): Promise<Response> {
  const headers = { 'Content-Type': getMimeType(name) ?? 'text/plain' };
  return new Response(await readFile(new URL(name, import.meta.url), 'utf8'), { headers });
}
