package dev.quorate.node.protocol.api;

import dev.quorate.node.protocol.auth.Access;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;

final class InitProducerIdApi extends Api<InitProducerIdRequestData, InitProducerIdResponseData> {
    InitProducerIdApi() {
        super(22, "InitProducerId", new Versions(0, 5, 2), Access.ANYONE);
    }

    @Override
    protected InitProducerIdResponseData refuse(InitProducerIdRequestData request, Refusal refusal) {
        return super.refuse(request, refusal).setProducerEpoch((short) ABSENT);
    }
}
