import * as z from 'zod';
import { procedure } from './procedure.ts';
import { restoreChoice, restoreText } from './restore-text.ts';

const [name, text] = [z.string(), z.string()];

export const packageProcedures = {
  packages: procedure({}, ({ farero }) => farero.plugins.list()),
  review: procedure({ name }, async ({ farero }, { name }) => {
    // Refuses what is not installed. `inspect` would take it for a source, and a link could make it fetch one.
    await farero.plugins.config(name);
    return farero.plugins.inspect(name);
  }),
  enablePackage: procedure({ name }, ({ farero }, { name }) => farero.plugins.enable(name)),
  config: procedure({ name }, ({ farero }, { name }) => farero.plugins.configDetails(name)),
  changeConfig: procedure(
    { name, key: text, value: text.optional(), project: z.boolean(), seen: text },
    async ({ farero }, { name, key, value, ...change }) => {
      const { values } = await farero.plugins.configDetails(name);
      const { field, setting } = values.find((other) => other.key === key) ?? {};
      const choices = field?.type === 'string' ? field.enum : undefined;
      const stored = String(setting?.project ?? setting?.user ?? field?.default ?? '');
      const restored = value && (choices ? restoreChoice(value, choices) : restoreText(value, stored));
      return farero.plugins.changeConfig(name, key, { ...change, value: restored });
    },
  ),
  keys: procedure({ name }, ({ farero }, { name }) => farero.plugins.keyVersions(name)),
  changeKey: procedure(
    { name, key: text, value: text.optional(), seen: text },
    ({ farero }, { name, key, ...change }) => farero.plugins.changeKey(name, key, change),
  ),
};
