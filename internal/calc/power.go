package calc

import (
	"errors"
	"math/big"
)

func raise(base, exponent number) (number, error) {
	exponent = exponent.denoised()
	base.inexact = base.inexact || exponent.inexact
	switch {
	case exponent.size() >= 18:
		return number{}, errors.New("the exponent is out of range; its size must be under 1e18")
	case exponent.IsInt():
		return raiseWhole(base, exponent.Num().Int64())
	case base.Sign() == 0:
		return raiseWhole(base, int64(exponent.Sign()))
	case base.Sign() > 0:
		return raiseFraction(base, exponent)
	case exponent.Denom().Bit(0) == 0:
		return number{}, errors.New("a negative number has no real square root or other even root")
	}
	result, err := raiseFraction(base.negated(), exponent)
	if err == nil && exponent.Num().Bit(0) == 1 {
		result = result.negated()
	}
	return result, err
}

// raiseWhole squares and multiplies, checking each step, so that 9^9^9 is
// refused after a dozen of them.
func raiseWhole(base number, exponent int64) (result number, err error) {
	result = whole(1)
	if exponent < 0 {
		exponent = -exponent
		base, err = divide(result, base)
	}
	for ; err == nil && exponent > 0; exponent >>= 1 {
		if exponent&1 == 1 {
			result, err = multiply(result, base)
		}
		if err == nil && exponent > 1 {
			base, err = multiply(base, base)
		}
	}
	return result, err
}

// raiseFraction raises a positive base, exactly if its root is a fraction.
func raiseFraction(base, exponent number) (number, error) {
	if degree := exponent.Denom(); degree.BitLen() <= 6 && exponent.Num().IsInt64() {
		if top, bottom := wholeRoot(base.Num(), degree), wholeRoot(base.Denom(), degree); top != nil && bottom != nil {
			return raiseWhole(number{Rat: new(big.Rat).SetFrac(top, bottom), inexact: base.inexact}, exponent.Num().Int64())
		}
	}
	units := floor(number{Rat: exponent.Rat})
	result, err := raiseWhole(base, units.Num().Int64())
	if err != nil {
		return number{}, err
	}
	rest, _ := raiseBelowOne(base.float(), new(big.Rat).Sub(exponent.Rat, units.Rat)).Rat(nil)
	return multiply(result, number{Rat: rest, inexact: true})
}

// wholeRoot returns the root of n if it is a whole number, else nil.
func wholeRoot(n, degree *big.Int) *big.Int {
	estimate := raiseBelowOne(new(big.Float).SetPrec(workingBits).SetInt(n), new(big.Rat).SetFrac(big.NewInt(1), degree))
	root, _ := estimate.Add(estimate, big.NewFloat(0.5)).Int(nil)
	if new(big.Int).Exp(root, degree, nil).Cmp(n) != 0 {
		return nil
	}
	return root
}

// raiseBelowOne multiplies the repeated square roots of base that the
// exponent's binary digits pick out. math.Pow would give only 15 digits.
func raiseBelowOne(base *big.Float, exponent *big.Rat) *big.Float {
	result := new(big.Float).SetPrec(workingBits).SetInt64(1)
	rest := new(big.Int).Set(exponent.Num())
	for i := 0; i < workingBits && rest.Sign() > 0; i++ {
		base = new(big.Float).Sqrt(base)
		if rest.Lsh(rest, 1).Cmp(exponent.Denom()) >= 0 {
			rest.Sub(rest, exponent.Denom())
			result.Mul(result, base)
		}
	}
	return result
}
