package dev.quorate.controller.partition;

import dev.quorate.image.Brokers;
import dev.quorate.image.MetadataVersion;

/**
 * What a change to one topic's partitions depends on, besides the partition itself.
 *
 * @param keepsElr whether replicas that leave a too-small ISR are remembered as eligible leaders
 */
record PartitionRules(Brokers brokers, MetadataVersion version, boolean keepsElr, int minIsr, boolean allowsUnclean) {}
