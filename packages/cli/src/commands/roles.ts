import type { Outcome } from '../outcome.ts';
import { roleList, roleView } from '../views/roles.ts';
import { withFarero } from './with-farero.ts';

export function list(): Promise<Outcome> {
  return withFarero(async (farero) => {
    const roles = await farero.roles.list();
    return { fields: { roles }, ...roleList(roles) };
  });
}

export function show(selector: string): Promise<Outcome> {
  return withFarero(async ({ roles }) => {
    const role = await roles.show(selector);
    return { fields: { role }, stdout: roleView(role) };
  });
}
