package dev.quorate.controller;

import dev.quorate.controller.acl.CreateAcls;
import dev.quorate.controller.acl.DeleteAcls;
import dev.quorate.controller.acl.PluginAclWrites;
import dev.quorate.controller.credential.AlterScramCredentials;
import dev.quorate.controller.credential.TokenCommands;
import dev.quorate.controller.decision.Operations;
import dev.quorate.node.catalog.acl.DescribeAcls;
import dev.quorate.node.catalog.credential.DescribeDelegationTokens;
import dev.quorate.node.catalog.credential.DescribeScramCredentials;
import dev.quorate.node.foundation.settings.AuthorizerSettings;
import dev.quorate.node.foundation.settings.TokenSettings;
import dev.quorate.node.protocol.api.Apis;
import dev.quorate.node.role.Decision;
import java.util.random.RandomGenerator;

/** Mounts the APIs of ACLs, SCRAM credentials and delegation tokens. */
final class SecurityOperations {

    private SecurityOperations() {}

    static void mount(Operations operations, ControllerContext context) {
        mountAcls(operations, context.settings().authorizer(), context.random());
        operations.query(Apis.DESCRIBE_USER_SCRAM_CREDENTIALS, new DescribeScramCredentials());
        operations.command(Apis.ALTER_USER_SCRAM_CREDENTIALS, new AlterScramCredentials());
        mountTokens(operations, context.settings().controller().tokens(), context.random());
    }

    private static void mountAcls(Operations operations, AuthorizerSettings settings, RandomGenerator random) {
        operations.query(Apis.DESCRIBE_ACLS, new DescribeAcls(settings));
        if (settings.className().isPresent() && !settings.isStandard()) {
            operations.handler(Apis.CREATE_ACLS, PluginAclWrites::create);
            operations.handler(Apis.DELETE_ACLS, PluginAclWrites::delete);
        } else {
            operations.command(Apis.CREATE_ACLS, new CreateAcls(settings, random));
            operations.command(Apis.DELETE_ACLS, new DeleteAcls(settings));
        }
    }

    private static void mountTokens(Operations operations, TokenSettings settings, RandomGenerator random) {
        TokenCommands tokens = new TokenCommands(settings, random);
        operations.query(Apis.DESCRIBE_DELEGATION_TOKEN, new DescribeDelegationTokens(settings));
        operations.command(Apis.CREATE_DELEGATION_TOKEN, tokens::create);
        operations.command(Apis.RENEW_DELEGATION_TOKEN, tokens::renew);
        operations.command(Apis.EXPIRE_DELEGATION_TOKEN, tokens::expire);
        if (settings.secretKey().isPresent()) {
            operations.every(
                    settings.expiryCheckIntervalMs(), head -> Decision.inSteps(TokenCommands.sweep(head), true));
        }
    }
}
