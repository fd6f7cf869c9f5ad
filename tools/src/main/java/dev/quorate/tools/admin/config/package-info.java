/** The {@code configs} command: configs of resources, client quotas and SCRAM credentials. */
@NullMarked
package dev.quorate.tools.admin.config;

import org.jspecify.annotations.NullMarked;
