<?php

declare(strict_types=1);

namespace TokenWindow;

use TokenWindow\Exception\HostFailure;
use TokenWindow\Exception\TooLarge;
use ValueError;

/** PHP reports failures with false, a warning or a fatal error. Here they become exceptions. */
final class Host
{
    /**
     * Runs a file operation.
     *
     * @template T
     * @param callable(): (T|false) $operation
     * @return T
     */
    public static function file(string $path, callable $operation): mixed
    {
        set_error_handler(static function (int $level, string $message) use ($path): never {
            throw new HostFailure("$path: $message", $level);
        });
        try {
            $result = $operation();
        } catch (ValueError $error) {
            throw new HostFailure("'$path': {$error->getMessage()}");
        } finally {
            restore_error_handler();
        }
        return $result === false ? throw new HostFailure("$path: a file operation failed") : $result;
    }

    /**
     * Passes on the result of a preg_* call, unless the call failed.
     *
     * @template T
     * @param T|false|null $result
     * @return T
     */
    public static function regex(mixed $result): mixed
    {
        if ($result === false || $result === null || preg_last_error() !== PREG_NO_ERROR) {
            throw new HostFailure('PCRE failed: ' . preg_last_error_msg());
        }
        return $result;
    }

    /** Refuses work that would end in a fatal error, which nobody can catch. */
    public static function needMemory(int|float $bytes, string $work): void
    {
        $setting = (string) ini_get('memory_limit');
        $limit = ini_parse_quantity($setting);
        if ($limit > 0 && memory_get_usage(true) + $bytes > $limit) {
            throw new TooLarge("memory_limit=$setting is too low to $work");
        }
    }
}
