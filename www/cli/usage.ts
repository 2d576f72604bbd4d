/** A mistake in how the command was called, or something that it needs and lacks. The exit status is 2. */
export class CommandError extends Error {}
