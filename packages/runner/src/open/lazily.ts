/** Each part is loaded when first called, so that a command pays only for the code it uses. */
export const lazily = <Module>(load: () => Promise<Module>): typeof load => load;
