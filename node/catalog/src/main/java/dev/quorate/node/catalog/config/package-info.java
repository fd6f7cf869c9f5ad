/** What configs resolve to, which values are valid, and the queries that controllers and brokers answer about them. */
@NullMarked
package dev.quorate.node.catalog.config;

import org.jspecify.annotations.NullMarked;
