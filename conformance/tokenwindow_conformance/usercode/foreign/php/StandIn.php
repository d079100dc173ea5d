<?php

declare(strict_types=1);

namespace TokenWindowBridge;

/** The stand-in tokenizer of stand_ins.py. It also plays yethee/tiktoken's EncoderProvider. */
final class StandIn
{
    public static int $uses = 0;

    /** @return list<int> */
    public function encode(string $text): array
    {
        self::$uses++;
        preg_match_all('/\d+/', $text, $numbers);
        return array_map(intval(...), $numbers[0]);
    }

    /** @param list<int> $ids */
    public function decode(array $ids): string
    {
        return implode(' ', $ids);
    }

    public function get(): self
    {
        self::$uses++;
        return $this;
    }

    public function getForModel(): self
    {
        return $this->get();
    }

    public function setVocabCache(): void
    {
    }
}
