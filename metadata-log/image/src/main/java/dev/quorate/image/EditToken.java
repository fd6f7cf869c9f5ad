package dev.quorate.image;

/**
 * Marks the nodes that one run of edits has copied, so that it can change them again in place. Dropping the token
 * freezes them all at once.
 */
final class EditToken {}
