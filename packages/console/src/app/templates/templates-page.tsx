import { useEffect, type ReactNode } from 'react';
import { useParams } from 'react-router';
import { useRead } from '../api.ts';
import { Badge } from '../parts/badges.tsx';
import { PageHead } from '../parts/layout.tsx';
import { Picker } from '../parts/picker.tsx';
import { Loaded } from '../parts/states.tsx';
import { StartForm } from './start-form.tsx';

export function TemplatesPage(): ReactNode {
  const { '*': named } = useParams();
  // The navigation leads back to the template that was open, whose draft is waiting.
  const wanted = named === undefined || named === '' ? sessionStorage.getItem('template') : named;
  useEffect(() => {
    if (named) sessionStorage.setItem('template', named);
  }, [named]);
  return (
    <>
      <PageHead title="Templates">See who would run on what, then start.</PageHead>
      <Loaded query={useRead('templates', {})}>
        {(templates) => {
          const current = templates.find(({ name }) => name === wanted) ?? (named ? undefined : templates[0]);
          const items = templates.map(({ name, title = name, status }) => {
            const badge = status === 'unavailable' && <Badge tone="warn">unavailable</Badge>;
            return { name, title, note: name, badge };
          });
          return (
            <Picker label="Templates" base="/templates" current={current?.name} items={items}>
              {current && <StartForm key={current.name} template={current} />}
            </Picker>
          );
        }}
      </Loaded>
    </>
  );
}
