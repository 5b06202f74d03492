import * as z from 'zod';
import { procedure } from './procedure.ts';

const [name, text] = [z.string(), z.string()];

export const packageProcedures = {
  packages: procedure({}, ({ farero }) => farero.plugins.list()),
  review: procedure({ name }, async ({ farero }, { name }) => {
    // Refuses what is not installed. `inspect` would take it for a source, and a link could make it fetch one.
    await farero.plugins.config(name);
    return farero.plugins.inspect(name);
  }),
  config: procedure({ name }, ({ farero }, { name }) => farero.plugins.config(name)),
  configure: procedure(
    { name, set: z.record(text, text).optional(), unset: z.array(text).optional(), project: z.boolean() },
    ({ farero }, { name, ...change }) => farero.plugins.config(name, change),
  ),
  keys: procedure({ name }, ({ farero }, { name }) => farero.plugins.keys.list(name)),
  setKey: procedure({ name, key: text, value: text }, ({ farero }, { name, key, value }) =>
    farero.plugins.keys.set(name, key, value),
  ),
  unsetKey: procedure({ name, key: text }, ({ farero }, { name, key }) =>
    farero.plugins.keys.unset(name, key),
  ),
};
