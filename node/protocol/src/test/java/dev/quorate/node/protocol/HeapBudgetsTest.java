package dev.quorate.node.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quorate.node.protocol.api.Apis;
import java.lang.ref.Cleaner;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.EnvelopeResponseData;
import org.apache.kafka.common.protocol.MessageSizeAccumulator;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class HeapBudgetsTest {
    private static final long CAP = 1 << 20;
    private static final Object CALL = new Object();

    private final DecodedMemory memory = new DecodedMemory(CAP);

    @Test
    void decodedRequestsShareOneCapUntilTheyAreAnswered() {

        Cleaner.Cleanable share = memory.charge(CALL, CAP / 2);

        assertThat(memory.availableTo(Apis.CREATE_TOPICS)).isEqualTo(CAP / 2);
        assertThat(memory.availableTo(Apis.FETCH)).isEqualTo(CAP / 8);
        share.clean();
        share.clean();
        assertThat(memory.availableTo(Apis.CREATE_TOPICS)).isEqualTo(CAP);
    }

    @Test
    void smallRequestsPassWhenOthersHoldEverything() {
        memory.charge(CALL, CAP);

        assertThat(memory.availableTo(Apis.VOTE)).isEqualTo(DecodedMemory.UNMETERED_BYTES);
        assertThat(memory.charge(CALL, DecodedMemory.UNMETERED_BYTES)).isNull();
    }

    @Test
    @Timeout(60)
    void aCallThatIsDroppedGivesItsShareBack() throws InterruptedException {
        memory.charge(new Object(), CAP);

        while (memory.availableTo(Apis.CREATE_TOPICS) < CAP) {
            System.gc();
            Thread.sleep(20);
        }
        assertThat(memory.availableTo(Apis.CREATE_TOPICS)).isEqualTo(CAP);
    }

    @Test
    void anAnswerIsStoppedBeforeItsTextFillsAQuarterOfTheHeap() {
        String text = "x".repeat(1 << 20);
        long fitting = AnswerBudget.MAX_BYTES / (3L * text.length());
        var budget = new AnswerBudget();
        for (long i = 0; i < fitting; i++) {
            budget.spendOnText(text);
        }

        assertThatThrownBy(() -> budget.spendOnText(text))
                .isInstanceOf(InvalidRequestException.class)
                .hasMessageContaining("larger heap");
    }

    @Test
    void aReplyOverAQuarterOfTheHeapIsNeverAllocated() {
        var huge = new EnvelopeResponseData() {
            @Override
            public void addSize(MessageSizeAccumulator size, ObjectSerializationCache cache, short version) {
                size.addBytes((int) Math.min(AnswerBudget.MAX_BYTES, Integer.MAX_VALUE));
            }
        };

        assertThatThrownBy(() -> Frames.response(Apis.ENVELOPE, (short) 0, 1, huge))
                .hasMessageContaining("a quarter of the heap");
    }
}
