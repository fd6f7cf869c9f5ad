/** The everyday commands for topics, configs, ACLs, features and nodes, with the flags and layouts of Kafka's tools. */
@NullMarked
package dev.quorate.tools.admin;

import org.jspecify.annotations.NullMarked;
