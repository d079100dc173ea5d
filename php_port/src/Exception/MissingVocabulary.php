<?php

declare(strict_types=1);

namespace TokenWindow\Exception;

/** An encoding's vocabulary file is absent or damaged. */
final class MissingVocabulary extends TokenWindowException
{
    public function errorCode(): string
    {
        return 'missing_vocabulary';
    }
}
