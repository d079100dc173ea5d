<?php

declare(strict_types=1);

namespace TokenWindow;

use Generator;
use IteratorAggregate;
use TokenWindow\Internal\AnyTokenizer;

/**
 * The PHP tutorial's own class, so that a learner changes only the import. It is lazy.
 *
 * @implements IteratorAggregate<int, array{list<int>, list<int>}>
 */
final class GPTDatasetV1 implements Dataset, IteratorAggregate
{
    public readonly Windows $windows;

    /** @param object $tokenizer anything whose encode() gives a list of IDs */
    public function __construct(string $txt, object $tokenizer, int $maxLength, int $stride)
    {
        $this->windows = new Windows((new AnyTokenizer($tokenizer, 'encode'))->encode($txt), $maxLength, $stride);
    }

    public function getLength(): int
    {
        return \count($this->windows);
    }

    /** @return array{list<int>, list<int>} the input and its target */
    public function getItem(int $idx): array
    {
        return $this->windows->at($idx);
    }

    public function count(): int
    {
        return $this->getLength();
    }

    public function getIterator(): Generator
    {
        return $this->windows->getIterator();
    }

    public function batch(array $indices): array
    {
        return $this->windows->batch($indices);
    }
}
