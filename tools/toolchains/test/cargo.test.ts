import { cargo } from './projects/cargo.ts';
import { testProject } from './support/suite.ts';

testProject(cargo);
