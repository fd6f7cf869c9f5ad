package dev.quorate.raft;

import java.util.UUID;

/**
 * Tells apart two logs of one cluster that reuse epochs and offsets. Founding, recovery and restore make a new id.
 *
 * @param settled false until a record has committed under this id: a founder may die and another take its place.
 *     Recovery and restore write settled ids.
 */
public record History(UUID id, boolean settled) {}
