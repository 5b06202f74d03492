import { shortDigest } from '@farero/base';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useAction, useRead, type Output } from '../api.ts';
import { Badge } from '../parts/badges.tsx';
import { Button } from '../parts/button.tsx';
import { PageHead } from '../parts/layout.tsx';
import { Picker } from '../parts/picker.tsx';
import { Failure, Loaded, NoPackages, Notice } from '../parts/states.tsx';
import { Configuration } from './configuration.tsx';
import { Keys } from './keys.tsx';
import { ReviewCard } from './review.tsx';

export function PackagesPage(): ReactNode {
  const { '*': wanted } = useParams();
  return (
    <>
      <PageHead title="Packages">What each may do, its configuration, and its keys.</PageHead>
      <Loaded query={useRead('packages', {})}>
        {(packages) => {
          const current = packages.find(({ name }) => !wanted || name === wanted);
          if (packages.length === 0) return <NoPackages title="No packages yet" />;
          const items = packages.map(({ name, version, digest, enabled, pinnedBy }) => {
            const badge = enabled ? pinnedBy && <Badge>pinned</Badge> : <Badge tone="warn">disabled</Badge>;
            return { name, title: name, note: version ?? shortDigest(digest), badge };
          });
          return (
            <Picker label="Packages" base="/packages" current={current?.name} items={items}>
              {current && <Details key={current.digest} {...current} />}
            </Picker>
          );
        }}
      </Loaded>
    </>
  );
}

function Details({ name, digest, enabled, problem }: Output<'packages'>[number]): ReactNode {
  if (problem) return <Notice tone="warn" message={problem.message} hint={problem.hint} />;
  return (
    <>
      {!enabled && <Disabled name={name} />}
      <ReviewCard name={name} digest={digest} />
      <Configuration name={name} />
      <Keys name={name} />
    </>
  );
}

function Disabled({ name }: { name: string }): ReactNode {
  const enable = useAction('enablePackage');
  return (
    <Notice tone="warn" message={`${name} is disabled, so nothing starts from it in any project.`}>
      <div className="row">
        <Button disabled={enable.isPending} onClick={() => enable.run({ name })}>
          Enable
        </Button>
      </div>
      <Failure error={enable.error} />
    </Notice>
  );
}
