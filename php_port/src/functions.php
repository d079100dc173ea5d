<?php

declare(strict_types=1);

namespace TokenWindow;

/**
 * The PHP tutorial's own function, so that a learner changes only the import.
 *
 * @return array{dataset: GPTDatasetV1, tokenizer: Tokenizer}
 */
function create_dataloader_v1(string $txt, int $maxLength = 256, int $stride = 128): array
{
    $tokenizer = new Tokenizer('gpt2');
    return ['dataset' => new GPTDatasetV1($txt, $tokenizer, $maxLength, $stride), 'tokenizer' => $tokenizer];
}
